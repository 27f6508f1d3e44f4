import datetime, logging, pickle, subprocess, sys, time

now = datetime.datetime.now()
assert type(now) is datetime.datetime and pickle.loads(pickle.dumps(now)) == now
assert pickle.loads(pickle.dumps(time.time)) is time.time
assert time.time_ns() == time.time() * 10**9
print(now, datetime.datetime.utcnow(), datetime.datetime.today(), datetime.date.today())
print(datetime.datetime.now(datetime.timezone(datetime.timedelta(hours=2))))
print(time.strftime("%F %T"), time.ctime(), time.gmtime().tm_year, time.localtime().tm_year)
logging.basicConfig(stream=sys.stdout, format="%(asctime)s %(message)s")
logging.warning("logged")
time.sleep(86400)
subprocess.run([sys.executable, "-c", "import datetime; print(datetime.date.today(), hash('a') == %d)" % hash("a")], env={})
