import { render } from "preact";
import { App } from "./App";
import { followLessonLinks } from "./lessons/links";
import { followProject } from "./state/description";
import { followMemories } from "./state/memories";
import { restoreProject } from "./state/project";
import { restoreSession } from "./state/session";
import { followTheme } from "./state/theme";
import { restoreWorkspace } from "./state/workspace";

followTheme();
await Promise.all([restoreProject(), restoreSession(), restoreWorkspace()]);
await followLessonLinks();
followProject();
followMemories();
render(<App />, document.body);
