// The page's side of the engine. One worker serves every page of a visit, and starts on first use.
// To add a request, see perceptron/lab/live/requests.py. Nothing changes here or in the worker.

const PATIENCE_MS = 30_000;

/** @typedef {Record<string, Uint8Array>} Files */

/** Its `message` names the sentence to show: "failed" or "broken" (in loading), "overran" or "crashed". */
export class EngineError extends Error {}

/** @type {Worker | undefined} */
let worker;
/** @type {Promise<unknown> | undefined} */
let started;
/** @type {Promise<unknown>} */
let queue = Promise.resolve();
let progress = 0;
const news = new EventTarget();

function stop() {
  worker?.terminate();
  worker = started = undefined;
}

/**
 * The worker's next answer. If there is none, the worker is stopped.
 * @param {Worker} from
 * @param {number} [patience] in milliseconds
 * @returns {Promise<any>}
 */
function reply(from, patience) {
  return new Promise((resolve, reject) => {
    /** @param {string} why */
    const fail = (why) => {
      clearTimeout(timer);
      stop();
      reject(new EngineError(why));
    };
    const timer = patience && setTimeout(fail, patience, "overran");
    from.onerror = () => fail("failed");
    from.onmessage = ({ data }) => {
      if (data.failure) return fail(data.failure);
      if (data.progress) {
        progress = data.progress;
        return news.dispatchEvent(new Event("progress"));
      }
      clearTimeout(timer);
      resolve(JSON.parse(data.answer));
    };
  });
}

/**
 * Starts the engine if it is not running. Its progress is shown in the status of `live`.
 * @param {HTMLElement} [live] a pc-live element
 */
export async function start(live) {
  if (!worker) {
    progress = 0;
    worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    started = reply(worker).then(() => (progress = 1));
  }
  if (!live || progress === 1) return void (await started);
  const bar = Object.assign(document.createElement("progress"), { value: progress, ariaHidden: "true" });
  const advance = () => (bar.value = progress);
  tell(live, "loading").append(bar);
  news.addEventListener("progress", advance);
  try {
    await started;
    tell(live, "");
  } finally {
    news.removeEventListener("progress", advance);
  }
}

/**
 * What one of Python's requests returns. They are answered in turn. Rejects with an EngineError,
 * after which the next request starts the engine afresh.
 * @param {string} name
 * @param {object} [parameters] what JSON can hold
 * @param {Files} [files]
 * @param {number} [patience] in milliseconds
 * @returns {Promise<any>}
 */
export function ask(name, parameters = {}, files = {}, patience = PATIENCE_MS) {
  const answer = queue.then(async () => {
    await start();
    const running = /** @type {Worker} */ (worker);
    running.postMessage({ name, parameters: JSON.stringify(parameters), files });
    return reply(running, patience);
  });
  queue = answer.catch(() => {});
  return answer;
}

/**
 * Wraps a job so that calls made while it runs become one more run, as dragging or typing needs.
 * The engine is started first, and any failure is told in the status of `live`.
 * @param {HTMLElement} live
 * @param {() => Promise<void>} job
 */
export function latest(live, job) {
  let [busy, wanted] = [false, false];
  return async () => {
    wanted = true;
    if (busy) return;
    busy = true;
    while (wanted && live.isConnected) {
      try {
        await start(live);
        wanted = false;
        await job();
      } catch (error) {
        const why = error instanceof EngineError ? error.message : "crashed";
        if (!(error instanceof EngineError)) reportError(error);
        if (why === "failed" || why === "broken") wanted = false;
        tell(live, why);
      }
    }
    busy = false;
  };
}

/**
 * Shows a sentence that Python wrote into a data- attribute of `live` or of its status.
 * @param {HTMLElement} live
 * @param {string} key
 * @param {string} [value] takes the place of {} in it
 */
export function tell(live, key, value = "") {
  const status = /** @type {HTMLElement} */ (live.querySelector("[role=status]"));
  status.textContent = (status.dataset[key] ?? live.dataset[key] ?? "").replace("{}", () => value);
  live.dataset.state = key;
  return status;
}
