import { render } from "preact";
import { App } from "./App";
import { followProject } from "./state/description";
import { followMemories } from "./state/memories";
import { restoreProject } from "./state/project";
import { restoreSession } from "./state/session";
import { followTheme } from "./state/theme";
import { restoreWorkspace } from "./state/workspace";

followTheme();
await Promise.all([restoreProject(), restoreSession(), restoreWorkspace()]);
followProject();
followMemories();
render(<App />, document.body);
