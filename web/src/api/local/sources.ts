// Where the default model's weights come from. The build reads this too.
import { LOCAL_KIND } from "./kind";

/** model/weights.json of a site that has its own copy. */
export interface Manifest {
  version: 1;
  size: number;
  sha256: string;
  /** The size of every piece but the last. */
  pieceSize: number;
}

export const FOLDER = "model";
export const MANIFEST = `${FOLDER}/weights.json`;
export const PIECE_SIZE = 8 << 20;

/** The name holds the hash, so that no cache can mix two builds. */
export const piecePath = ({ sha256, pieceSize }: Manifest, offset: number) =>
  `${FOLDER}/${sha256.slice(0, 10)}-${offset / pieceSize}.bin`;

/** The repository of the safetensors, from which the site's copy is made. */
export const REPOSITORY = `ibm-granite/${LOCAL_KIND.localID}`;
export const QUANTISATION = "Q8_0";

/** The publisher's own conversion. */
export const PUBLISHED = {
  repo: `${REPOSITORY}-GGUF`,
  file: `${LOCAL_KIND.localID}-${QUANTISATION}.gguf`,
  revision: "b8208a86a58427e1739265318028eb5895b74bf2",
  size: 378_138_016,
  sha256: "9595dafb4ed15aa02512c8ea26188744192a6f09530eae0a2747bd3ada96cd36",
};
