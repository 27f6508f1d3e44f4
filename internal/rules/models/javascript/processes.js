// A child's own code is not followed. An error quotes its command.

function start(program, ...rest) {
  const command = _joined(" ", [program, ...(_isList(rest[0]) ? rest[0] : [])]);
  const options = _isList(rest[0]) ? rest[1] : rest[0];
  _startProcess(`${command} ${options?.input ?? ""}`);
  const output = _unknown();
  const error = _copy(new Error(`Command failed: ${command}\n${output}`), { cmd: command, code: _anyNumber(), status: _anyNumber(), stdout: output, stderr: output });
  const stdin = new _Writable((data) => _startProcess(`${command} ${data}`));
  return { output, error, child: _copy(new _Readable(output), { stdin, stdout: new _Readable(output), stderr: new _Readable(output), send: (data) => stdin.write(_inspect(data)) }) };
}

function exec(...given) {
  const { output, error, child } = start(...given);
  if (typeof given.at(-1) === "function") _perhaps() ? given.at(-1)(error, output, output) : given.at(-1)(null, output, output);
  return child;
}

function execSync(...given) {
  const { output, error } = start(...given);
  _mayThrow(error);
  return output;
}

const execa = async (...given) => ({ stdout: execSync(...given), stderr: _unknown() });
exec.$promised = execa;

const spawn = (...given) => start(...given).child;
const spawnSync = (...given) => start(...given).output;

const exportsOf = () => _library(_copy(spawn, { exec, execFile: exec, execSync, execFileSync: execSync, spawn, fork: spawn, spawnSync, sync: spawnSync, execa }), _outside());
