import type { SentRequest } from "loupe";
import { originOf } from "../../api/presets";
import { parseHeaders, secretsOf } from "../../document/secrets";
import { CopyButton } from "../ui/exits";
import { curlOf } from "./curl";

export function CopyCurl({ request }: { request: SentRequest }) {
  if (!URL.canParse(request.url)) return null;
  // The log holds no headers, so those now set for the same origin stand in.
  const { headers } = secretsOf(originOf(request.url));
  return (
    <div class="row">
      <CopyButton label="Copy as curl" text={() => curlOf(request, Object.keys(parseHeaders(headers).headers))} />
    </div>
  );
}
