// Requests to the API.

const SMALLEST_COMPRESSED = 2 ** 20;
const PACKED = /\.(b?gz|bz2|xz|zst|zip|tgz|xlsx?|ods)$/i;
const uploads = new WeakMap();

// An error has the `status` of the answer, and all that the answer says.
export async function request(path, body) {
  const options = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`api/${path}`, options).catch(() => {
    throw new Error("The server does not answer: is `kg serve` still running?");
  });
  if (response.ok) return body?.format ? response.blob() : response.json();
  const problem = await response.json().catch(() => ({}));
  throw Object.assign(new Error(problem.detail ?? response.statusText), problem, { status: response.status });
}

export const library = (name, parameters = {}) => request(`library/${name}?${new URLSearchParams(parameters)}`);

// A file as the API takes it. A large one is compressed first, so that an exome's VCF fits in a request.
export function upload(file) {
  if (!uploads.has(file)) uploads.set(file, encoded(file));
  return uploads.get(file);
}

async function encoded(file) {
  const isLarge = file.size > SMALLEST_COMPRESSED && !PACKED.test(file.name);
  const bytes = isLarge ? await new Response(file.stream().pipeThrough(new CompressionStream("gzip"))).blob() : file;
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve({ name: file.name, content: reader.result.split(",")[1] ?? "" });
    reader.onerror = () => reject(new Error(`${file.name} has changed or is gone: choose it again.`));
    reader.readAsDataURL(bytes);
  });
}
