import { start } from "loupe";

void start();
