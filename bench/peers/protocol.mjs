// The contestant protocol: one JSON request per line of standard input, and one JSON response per line of standard output.
// The arguments are a constant of Library.java and the URL of its server.
import { createInterface } from "node:readline";

export const [libraryName, serverUrl] = process.argv.slice(2);

export const getSecondsSince = (startMillis) => (performance.now() - startMillis) / 1000;

export async function serveRequests(operations) {
  for await (const line of createInterface({ input: process.stdin })) {
    const request = JSON.parse(line);
    const startMillis = performance.now();
    const value = await operations[request.operation](request);
    console.log(JSON.stringify({ seconds: getSecondsSince(startMillis), value: value ?? 0 }));
  }
  process.exit(0);
}
