// The native runtime reports its use to Microsoft unless this variable is set when it starts.
import { runInThisContext } from "node:vm";
import { isMainThread } from "node:worker_threads";

const SWITCH_OFF = 'process.env.ORT_DISABLE_TELEMETRY ??= "1"';

/**
 * Native code sees only the main thread's variables. Jest's `process.env` and a worker's are
 * copies, and the inspector is a worker's one way to reach the original.
 */
export async function switchOffTelemetry(): Promise<void> {
  if (isMainThread) return runInThisContext(SWITCH_OFF);
  const { Session } = await import("node:inspector/promises");
  const session = new Session();
  // An awaited reply does not keep a worker alive.
  const alive = setInterval(() => {}, 1000);
  try {
    session.connectToMainThread();
    const { exceptionDetails } = await session.post("Runtime.evaluate", { expression: SWITCH_OFF });
    if (exceptionDetails) throw new Error(exceptionDetails.text);
  } finally {
    clearInterval(alive);
    session.disconnect();
  }
}
