// Runs the code of its second argument on replies from the URL in its first. Reports go to stderr.
const [base, code, probe] = process.argv.slice(2);
if (probe) require(`${probe}/node/replies.cjs`)((fact) => process.stderr.write(`${JSON.stringify(fact)}\n`));
const get = async (path = '/things', options = {}) => (await fetch(base + path, options)).json();
require(code)(get, base).then(console.log, (error) => {
  console.log(error.message);
  process.exitCode = 1;
});
