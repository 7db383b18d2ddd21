// A module of its own, so that the bundle keeps only this of the package.
export { python } from "@codemirror/lang-python";
