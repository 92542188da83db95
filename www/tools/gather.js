// Reads several files, or a folder, that were dropped or picked. The page loads this on demand.

// @ts-expect-error -- the build copies this file from npm/.
import { isWantedFile, isWantedFolder, MOST_FILES } from "./wanted.js";

/**
 * @param {(File | FileSystemEntry)[]} chosen
 * @param {number} mostBytes
 * @returns {Promise<[string, string]>} a name for them all, and a JSON list of `[name, text]`.
 * It rejects with a sentence.
 */
export async function gather(chosen, mostBytes) {
  /** @type {[string, File][]} */
  const files = [];
  let bytes = 0;

  /** @type {(path: string, file: File) => void} */
  const add = (path, file) => {
    bytes += file.size;
    if (files.push([path, file]) > MOST_FILES || bytes > mostBytes) {
      throw `This is more than ${MOST_FILES.toLocaleString("en")} files or ${mostBytes / 1e6} MB, the most that can be opened. Choose a smaller folder.`;
    }
  };

  /** @param {FileSystemEntry} entry */
  async function visit(entry) {
    if (entry.isFile) {
      const leaf = /** @type {FileSystemFileEntry} */ (entry);
      return add(entry.fullPath.slice(1), await new Promise(leaf.file.bind(leaf)));
    }
    const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
    /** @returns {Promise<FileSystemEntry[]>} */
    const next = () => new Promise(reader.readEntries.bind(reader));
    for (let batch = await next(); batch.length; batch = await next()) {
      for (const inner of batch) {
        if ((inner.isFile ? isWantedFile : isWantedFolder)(inner.name)) await visit(inner);
      }
    }
  }

  for (const item of chosen) {
    if (!(item instanceof File)) await visit(item);
    else if (!item.webkitRelativePath) add(item.name, item);
    else if (isWantedPath(item.webkitRelativePath)) add(item.webkitRelativePath, item);
  }
  if (!files.length) throw "This folder holds no JSON, YAML, Terraform or shell file.";
  files.sort(([a], [b]) => (a < b ? -1 : 1));
  const read = [];
  for (const [path, file] of files) read.push([path, await textOf(file)]);
  const tops = new Set(files.map(([path]) => path.split("/")[0]));
  const [first] = tops;
  return [tops.size > 1 ? `${first} and ${tops.size - 1} more` : first, JSON.stringify(read)];
}

/** @param {string} path from the folder that was picked, whose own name does not matter */
function isWantedPath(path) {
  const [name, ...folders] = path.split("/").slice(1).reverse();
  return isWantedFile(name) && folders.every(isWantedFolder);
}

/**
 * Unlike `file.text()`, this follows a byte order mark, as the page does for a single file.
 * @param {File} file
 * @returns {Promise<string>}
 */
function textOf(file) {
  const reader = new FileReader();
  reader.readAsText(file);
  return new Promise((resolve, reject) => {
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(`\`${file.name}\` could not be read.`);
  });
}
