// Requests to "clio serve". Whatever goes wrong becomes an Error whose message is fit to show.

export const GONE = "The server does not answer. Start clio serve again; your work is still here.";
const RETRY_MS = 1000;

const sentence = (message) => message.replace(/^(the|this) /, (word) => word[0].toUpperCase() + word.slice(1));

export async function post(route, content, signal) {
  const json = { body: JSON.stringify(content), headers: { "Content-Type": "application/json" } };
  const request = { method: "POST", signal, ...(content instanceof FormData ? { body: content } : json) };
  const response = await fetch(route, request).catch(hungUp);
  if (response.ok) return response;
  const { error } = await response.json().catch(() => ({}));
  throw new Error(error ? sentence(error) : `The server failed (${response.status}); its terminal may say why.`);
}

// Aborting "signal" hangs up, which stops the model.
export async function extract(request, signal, onProgress) {
  const response = await post("events", request, signal);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (;;) {
    const { value, done } = await reader.read().catch(hungUp);
    if (done) hungUp();
    const lines = value.split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop();
    for (const { progress, cells, result, error } of lines.map((line) => JSON.parse(line))) {
      if (error) throw new Error(sentence(error));
      if (result) return result;
      onProgress(progress, cells);
    }
  }
}

let isWatching = false;

// The window gets a "serverback" event once the server answers again.
function hungUp({ name } = {}) {
  const retry = () => fetch("./").then(back, () => setTimeout(retry, RETRY_MS));
  const back = () => {
    isWatching = false;
    dispatchEvent(new Event("serverback"));
  };
  if (name !== "AbortError" && !isWatching) {
    isWatching = true;
    setTimeout(retry, RETRY_MS);
  }
  throw new Error(GONE);
}
