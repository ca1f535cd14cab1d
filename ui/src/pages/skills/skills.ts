import { api, inCompany } from "@/api/client";
import { read } from "@/api/queries";
import type { Skill } from "@/api/types";

export const MAIN_FILE = "SKILL.md";

export const SOURCES: Record<Skill["source"]["kind"], string> = {
  bundled: "Bundled",
  written: "Written here",
  archive: "From an archive",
  folder: "From a folder",
  git: "From git",
};

export const skillsQuery = (company: string) =>
  read(["skills", company], () => api.GET("/api/companies/{companyId}/skills", inCompany(company)), ["skill"]);
