import type { KeptTrial, Report } from "loupe";
import { createContext } from "preact";
import type { Standing } from "../../api/methods/experiments";

/** A report, with the experiment and the trials that it was made from. */
export interface Results {
  report: Report;
  standing(): Promise<Standing>;
  trialAt(slot: Omit<KeptTrial, "trial">): KeptTrial | undefined;
}

/** The results that are drawn: the open project's, or the example's. Only ReportView's children read it. */
export const ShownResults = createContext(undefined as unknown as Results);
