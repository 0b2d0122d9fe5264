// The fault run's journal. Journal.java defines the format.
import { openSync, writeSync } from "node:fs";

const file = openSync(process.env.FAULTS_JOURNAL, "a");
const writeLine = (event, serial, fields) => writeSync(file, `${event} ${serial} ${process.hrtime.bigint() / 1000n} ${fields}\n`);
let lastSerial = 0;

// Returns a function that records the attempt's ending.
export function recordStart(queue, number, jobId) {
  const serial = ++lastSerial;
  writeLine("start", serial, `${queue.toUpperCase()} ${number} ${jobId}`);
  return (ending) => writeLine("end", serial, ending);
}
