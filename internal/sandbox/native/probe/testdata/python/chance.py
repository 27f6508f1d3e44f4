"""Prints a line for each source of randomness."""
import os, random, secrets, ssl, subprocess, sys, tempfile, uuid

print("random", [random.random() for _ in range(3)])
print("randint", random.randint(0, 1 << 60))
print("Random", random.Random().random())
print("SystemRandom", random.SystemRandom().random())
print("urandom", os.urandom(8).hex())
print("secrets", secrets.token_hex())
print("ssl", ssl.RAND_bytes(8).hex())
print("uuid1", uuid.uuid1())
print("uuid4", uuid.uuid4())
with tempfile.NamedTemporaryFile() as file:
    print("tempfile", file.name, flush=True)
for child in "first", "second":
    subprocess.run([sys.executable, "-c", f"import os; print('{child}-child', os.urandom(8).hex())"], env={})
    if os.fork() == 0:
        print(child + "-fork", random.getrandbits(64), flush=True)
        os._exit(0)
    os.wait()
print("parent", random.getrandbits(64))
