import { render } from "preact";
import { restoreDocument } from "../document/library";
import { holdRelease, keepOfflineLater } from "../offline/register";
import { App } from "./App";
import { followLessonLinks } from "./lessons/links";
import { followDrops, followSharedLinks } from "./share/arrivals";
import { followProject } from "./state/description";
import { followTheme } from "./state/theme";

holdRelease();
followTheme();
await restoreDocument();
await followSharedLinks();
await followLessonLinks();
followDrops();
followProject();
render(<App />, document.body);
keepOfflineLater();
