CREATE TABLE interactions (
    id uuid NOT NULL PRIMARY KEY,
    company_id uuid NOT NULL REFERENCES companies ON DELETE CASCADE,
    issue_id uuid NOT NULL,
    kind text NOT NULL,
    status text NOT NULL,
    title text,
    summary text,
    continuation_policy text NOT NULL,
    resolver_policy text NOT NULL,
    addressee_agent_id uuid,
    addressee_user_id uuid,
    source_comment_id uuid,
    source_run_id uuid,
    created_by_agent_id uuid,
    created_by_user_id uuid,
    resolved_by_agent_id uuid,
    resolved_by_user_id uuid,
    resolved_at bigint,
    created_at bigint NOT NULL,
    updated_at bigint NOT NULL,
    payload text NOT NULL,
    result text
);
CREATE INDEX interactions_by_issue ON interactions (company_id, issue_id, id);
CREATE INDEX interactions_open ON interactions (company_id, id) WHERE resolved_at IS NULL;

CREATE TABLE squads (
    id uuid NOT NULL PRIMARY KEY,
    company_id uuid NOT NULL REFERENCES companies ON DELETE CASCADE,
    name text NOT NULL,
    url_key text NOT NULL,
    description text,
    leader_agent_id uuid,
    members text NOT NULL,
    created_at bigint NOT NULL,
    updated_at bigint NOT NULL,
    instructions text,
    UNIQUE (company_id, url_key)
);
CREATE INDEX issues_by_squad ON issues (company_id, assignee_squad_id, status) WHERE assignee_squad_id IS NOT NULL;

CREATE TABLE chats (
    id uuid NOT NULL PRIMARY KEY,
    company_id uuid NOT NULL REFERENCES companies ON DELETE CASCADE,
    user_id uuid NOT NULL,
    agent_id uuid NOT NULL,
    title text NOT NULL,
    created_at bigint NOT NULL,
    updated_at bigint NOT NULL
);
CREATE INDEX chats_by_user ON chats (company_id, user_id, id);
CREATE INDEX runs_by_chat ON runs (company_id, chat_id, id) WHERE chat_id IS NOT NULL;

CREATE TABLE chat_messages (
    id uuid NOT NULL PRIMARY KEY,
    company_id uuid NOT NULL REFERENCES companies ON DELETE CASCADE,
    chat_id uuid NOT NULL,
    author_type text NOT NULL,
    run_id uuid,
    make_issues boolean NOT NULL,
    issue_id uuid,
    created_at bigint NOT NULL,
    body text NOT NULL
);
CREATE INDEX chat_messages_by_chat ON chat_messages (company_id, chat_id, id);
