// Which files of a folder are read. The page uses this too, as tools/wanted.js.

/** Of one folder, with all that is under it. */
export const MOST_FILES = 10_000;

const PASSED_OVER = /^(\..+|node_modules|vendor|target|venv|__pycache__)$/;
const READ = /\.(json|ya?ml|tf|tofu|tfvars|tftpl|(ba|z|k)?sh|tpl|tmpl|template|gotmpl|j2|erb)$/i;
const LOCK = /[-.]lock\.(json|yaml)$/;

/** @param {string} name */
export const isWantedFolder = (name) => !PASSED_OVER.test(name);

/** @param {string} name */
export const isWantedFile = (name) => READ.test(name) && !LOCK.test(name) && !name.startsWith(".");
