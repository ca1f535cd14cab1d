import type { components, paths } from "../../generated/api";

type Schemas = components["schemas"];

export type Activity = Schemas["Activity"];

export type Agent = Schemas["Agent"];
export type AgentFields = Schemas["AgentFields"];
export type AgentRole = Schemas["AgentRole"];
export type AgentStatus = Schemas["AgentStatus"];
export type Approval = Schemas["Approval"];
export type ApprovalType = Schemas["ApprovalType"];
export type AttentionItem = Schemas["AttentionItem"];
export type BlockerGraph = Schemas["BlockerGraph"];
export type ChatDetail = Schemas["ChatDetail"];
export type ChatMessage = Schemas["ChatMessage"];
export type Company = Schemas["Company"];
export type Confirmation = Schemas["Confirmation"];
export type Credential = Schemas["Credential"];
export type Delivery = Schemas["Delivery"];
export type Destination = Schemas["Destination"];
export type Directory = Schemas["Directory"];
export type EntityType = Schemas["EntityType"];
export type Goal = Schemas["Goal"];
export type InboxEntry = Schemas["InboxEntry"];
export type ImportPreview = Schemas["ImportPreview"];
export type ImportRequest = Schemas["ImportRequest"];
export type Interaction = Schemas["Interaction"];
export type Issue = Schemas["Issue"];
export type IssueDetail = Schemas["IssueDetail"];
export type IssueFields = Schemas["IssueFields"];
export type IssueOverview = Schemas["IssueOverview"];
export type IssueStatus = Schemas["IssueStatus"];
export type Label = Schemas["Label"];
export type Member = Schemas["Member"];
export type Milestone = Schemas["Milestone"];
export type NewChat = Schemas["NewChat"];
export type NoticeKind = Schemas["NoticeKind"];
export type Policy = Schemas["Policy"];
export type PolicyFields = Schemas["PolicyFields"];
export type Priority = Schemas["Priority"];
export type Project = Schemas["Project"];
export type ProjectNote = Schemas["ProjectNote"];
export type Questionnaire = Schemas["Questionnaire"];
export type Resolution = Schemas["Resolution"];
export type Revision = Schemas["Revision"];
export type Routine = Schemas["Routine"];
export type RoutineDetail = Schemas["RoutineDetail"];
export type RoutineFields = Schemas["RoutineFields"];
export type RoutineRun = Schemas["RoutineRun"];
export type RoutineTrigger = Schemas["RoutineTrigger"];
export type Role = Schemas["Role"];
export type Run = Schemas["Run"];
export type RunMessage = Schemas["RunMessage"];
export type RunStatus = Schemas["RunStatus"];
export type Guarantee = Schemas["Guarantee"];
export type ProviderAccount = Schemas["ProviderAccount"];
export type Secret = Schemas["Secret"];
export type SecretMaterial = Schemas["SecretMaterial"];
export type Skill = Schemas["Skill"];
export type Squad = Schemas["Squad"];
export type Sums = Schemas["Sums"];
export type TaskSuggestions = Schemas["TaskSuggestions"];
export type Team = Schemas["Team"];
export type Verdict = Schemas["Verdict"];
export type Waiting = Schemas["Waiting"];
export type WakeReason = Schemas["WakeReason"];
export type WorkingHours = Schemas["WorkingHours"];

/** The query parameters of a list. */
export type QueryOf<Path extends keyof paths> = paths[Path] extends { get: { parameters: { query?: infer Query } } }
  ? NonNullable<Query>
  : never;
