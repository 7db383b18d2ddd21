// A module of its own, so that the bundle keeps only this of the package.
import { typescriptLanguage } from "@codemirror/lang-javascript";

export const typescript = () => typescriptLanguage;
