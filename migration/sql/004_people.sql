CREATE TABLE memberships (
    company_id uuid NOT NULL REFERENCES companies ON DELETE CASCADE,
    user_id uuid NOT NULL REFERENCES users,
    role text NOT NULL,
    muted_kinds text NOT NULL,
    created_at bigint NOT NULL,
    PRIMARY KEY (company_id, user_id)
);
CREATE INDEX memberships_by_user ON memberships (user_id);

CREATE TABLE invitations (
    id uuid NOT NULL PRIMARY KEY,
    company_id uuid NOT NULL REFERENCES companies ON DELETE CASCADE,
    email text,
    role text NOT NULL,
    token_hash bytea NOT NULL UNIQUE,
    invited_by_user_id uuid NOT NULL,
    expires_at bigint NOT NULL,
    created_at bigint NOT NULL
);
CREATE INDEX invitations_by_company ON invitations (company_id, id);

CREATE TABLE subscriptions (
    company_id uuid NOT NULL REFERENCES companies ON DELETE CASCADE,
    issue_id uuid NOT NULL,
    user_id uuid NOT NULL,
    state text NOT NULL,
    unread_count bigint NOT NULL,
    notice text,
    notified_at bigint,
    PRIMARY KEY (company_id, issue_id, user_id)
);
CREATE INDEX subscriptions_in_inbox ON subscriptions (company_id, user_id, notified_at, issue_id)
    WHERE notified_at IS NOT NULL;
CREATE INDEX subscriptions_unread ON subscriptions (company_id, user_id, notified_at, issue_id) WHERE unread_count > 0;
