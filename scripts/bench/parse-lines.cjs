// The baseline for `check`: parses each line of a log, and checks nothing.
const { openSync, readSync } = require('node:fs');

const file = openSync(process.argv[2]);
/** Names a string in each record that holds more JSON. */
const innerKey = process.argv[3];
const buffer = Buffer.allocUnsafe(8 << 20);
let held = 0;
for (let count = readSync(file, buffer); count; count = readSync(file, buffer, held, buffer.length - held)) {
  let rest = buffer.subarray(0, held + count);
  for (let end = rest.indexOf(10); end >= 0; end = rest.indexOf(10)) {
    const record = JSON.parse(rest.toString('utf8', 0, end));
    if (innerKey) JSON.parse(record[innerKey]);
    rest = rest.subarray(end + 1);
  }
  held = rest.copy(buffer);
}
