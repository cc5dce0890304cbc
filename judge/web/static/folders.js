// A picked or dropped folder as one zip. A listing is { name, files }, where `files` holds [path, File] pairs.
//
// The site leaves out litter by itself. What can be huge is also left out here, so that it is never read.

const MOST_LISTED = 50_000;
const isSkipped = (name) => name.startsWith(".") || name === "__pycache__";
const TOOL_FOLDER_MARK = /(?<=\/)(pyvenv\.cfg|CACHEDIR\.TAG)$/;

export function pickedFolder(files) {
  const name = files[0].webkitRelativePath.split("/")[0];
  return { name, files: [...files].map((file) => [file.webkitRelativePath.slice(name.length + 1), file]) };
}

export async function droppedFolder(items) {
  const call = (object, method) => new Promise((resolve, reject) => object[method](resolve, reject));
  const top = items.length === 1 ? items[0] : { name: "bot", fullPath: "" };
  const [waiting, files] = [[...items], []];
  for (const item of waiting) {
    if (waiting.length > MOST_LISTED) throw new Error(`${top.name} holds many thousands of files.`);
    if (item !== top && isSkipped(item.name)) continue;
    if (item.isFile) files.push([item.fullPath.slice(top.fullPath.length + 1), await call(item, "file")]);
    else for (let reader = item.createReader(), more; (more = await call(reader, "readEntries")).length; ) waiting.push(...more);
  }
  return { name: top.name, files };
}

// Rejects with an Error whose message is for the user.
export async function zipOf({ name, files }, quotas) {
  const tools = files.filter(([path]) => TOOL_FOLDER_MARK.test(path)).map(([path]) => path.replace(TOOL_FOLDER_MARK, ""));
  const kept = files.filter(([path]) => !path.split("/").some(isSkipped) && !tools.some((tool) => path.startsWith(tool)));
  if (kept.length > quotas.files) throw new Error(`${name} has ${kept.length} files, and the limit is ${quotas.files}.`);
  if (kept.reduce((sum, [, file]) => sum + file.size, 0) > quotas.unpacked_mib * 2 ** 20) {
    throw new Error(`${name} holds more than the limit of ${quotas.unpacked_mib} MiB.`);
  }
  const { zipSync } = await import("./vendor/fflate/browser.js");
  const contents = {};
  const top = isSkipped(name) ? "entry" : name;
  for (const [path, file] of kept) contents[`${top}/${path}`] = new Uint8Array(await file.arrayBuffer());
  return new File([zipSync(contents, { mtime: "2000-01-01T00:00" })], `${name}.zip`);
}
