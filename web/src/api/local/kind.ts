import { type Kind, OTHER_KINDS } from "../presets.gen";

/** The kind of the model that runs in the page. */
export const LOCAL_KIND = OTHER_KINDS.find(({ localID }) => localID) as Required<Kind>;
