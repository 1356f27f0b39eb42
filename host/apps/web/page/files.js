// Patterns that come from the user's machine, by the file chooser, a drop or the clipboard, and those that go to it.

import {element, input, make} from "./dom.js";
import {notify} from "./notices.js";

/**
 * @param {FileHeader} header
 * @param {Uint8Array} payload
 */
export function saveFile({name}, payload) {
  const href = URL.createObjectURL(new Blob([payload], {type: "application/octet-stream"}));
  Object.assign(make("a"), {href, download: name}).click();
  // The browser may ask where to save before it reads the address.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * @param {import("./store.js").Store} store
 * @param {import("./dialogs.js").Dialogs} dialogs
 * @param {import("./editor.js").Editor} editor
 */
export function acceptPatterns(store, dialogs, editor) {
  const canEdit = () => store.greeted && store.hello.can_edit;

  /** @param {File} file */
  const upload = (file) => dialogs.replaceBoard({type: "upload", name: file.name}, file).catch((error) => {
    if (!(error instanceof DOMException)) throw error;
    notify("error", `${file.name} cannot be read. It may be a folder, or have been moved.`);
  });

  /** @param {DataTransfer?} data */
  const take = (data) => {
    const text = data?.getData("text/plain") ?? "";
    if (!canEdit()) notify("info", "This page only watches, and cannot change the board");
    else if (data && data.files.length > 0) upload(data.files[0]);
    else if (text.trim()) editor.beginPaste({text}, "the pattern");
    else notify("info", "There is no text to paste");
  };

  /** @param {Event} event */
  const isForTextBox = ({target}) => target instanceof Element && target.matches("dialog input, dialog textarea");

  const chooser = input("upload");
  chooser.addEventListener("change", () => {
    const [file] = chooser.files ?? [];
    if (file) upload(file);
    // So that the same file can be chosen again.
    chooser.value = "";
  });
  document.addEventListener("paste", (event) => document.querySelector("dialog[open]") || take(event.clipboardData));
  document.addEventListener("dragover", (event) => {
    if (isForTextBox(event)) return;
    event.preventDefault();
    element("drop").hidden = !canEdit();
  });
  document.addEventListener("dragleave", () => (element("drop").hidden = true));
  document.addEventListener("drop", (event) => {
    element("drop").hidden = true;
    if (isForTextBox(event) && !event.dataTransfer?.files.length) return;
    event.preventDefault();
    document.querySelectorAll("dialog").forEach((dialog) => dialog.close());
    take(event.dataTransfer);
  });
}
