import type { Project } from "loupe";
import { messageOf } from "../../api/engine/messages";
import { tell } from "../../document/alerts";
import { Document } from "../../document/document";
import { show } from "../../document/library";
import type { DocumentRecord } from "../../document/records";

/**
 * Opens a project from elsewhere as a document of its own, with its recorded run if it has one. Nothing is saved until
 * it is changed. It may be any JSON value: if it is no project, the visitor is told why and keeps what was open.
 */
export async function openGuest(guest: Project, standing: Pick<DocumentRecord, "shared" | "untrusted">): Promise<void> {
  try {
    const { admit } = await import("./admit");
    const { project, recording, warning } = admit(guest);
    await show(new Document({ project, ...standing }, recording));
    if (warning) tell(warning);
  } catch (error) {
    tell(`The project was not opened: ${messageOf(error)}.`);
  }
}
