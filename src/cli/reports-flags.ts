// The flags for an audit's reports, which `audit`, its role and the install share.
import { type Command, Option } from "commander";
import { DEFAULT_REPORT_GROUP, REPORT_GROUPS, type ReportGroup } from "../k8s/report-groups.js";

export interface ReportsFlags {
  readonly reports?: boolean;
  readonly reportGroup: ReportGroup;
}

export function addReportsOptions(command: Command, description: string): Command {
  return command
    .option("--reports", description)
    .addOption(
      new Option("--report-group <group>", "the API of the reports; this implies --reports")
        .choices(Object.keys(REPORT_GROUPS))
        .default(DEFAULT_REPORT_GROUP)
        .implies({ reports: true }),
    );
}
