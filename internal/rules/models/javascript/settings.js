// Libraries that read the command line or a file of variables. The world's variables stand for such a file.

// An option that the command line lacks has a default, which is taken for the user's choice.
function options() {
  const given = _commandLine(), all = { _: given };
  given.forEach((word, i) => {
    const [name, value = given[i + 1] ?? true] = _split(word, "=", 1);
    if (_slice(word, 0, 2) !== "--") return;
    all[_slice(name, 2)] = all[_slice(name, 2).replace(/-(.)/g, (dash, letter) => letter.toUpperCase())] = value;
  });
  return _inherit(all, _decidedBy("variable"));
}

class Command {
  opts() { return options(); }
  get argv() { return options(); }
  parseSync() { return options(); }
  command(...given) { return typeof given.at(-1) === "function" ? this.action(given.at(-1)) : this; }
  action(run) {
    _later(() => run(options(), options()), run);
    return this;
  }
}
for (const name of "name description version option options requiredOption addOption argument usage help alias strict env allowUnknownOption parse parseAsync".split(" ")) {
  Command.prototype[name] = function () { return this; };
}
_inherit(Command.prototype, _outside());

const modules = {
  minimist: _library(options),
  commander: _library({ Command, program: new Command() }, _outside()),
  yargs: _library(_copy(() => _copy(new Command(), { parse: options }), { hideBin: () => _commandLine() }), _outside()),
};
const exportsOf = (name) => modules[name.split("/")[0]] ?? _outside();
