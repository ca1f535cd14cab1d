-- Marking a whole inbox read starts a new round, in which the counts of earlier rounds stand for nothing.
ALTER TABLE memberships ADD COLUMN inbox_round bigint NOT NULL DEFAULT 0;
ALTER TABLE subscriptions ADD COLUMN inbox_round bigint NOT NULL DEFAULT 0;
DROP INDEX subscriptions_unread;
CREATE INDEX subscriptions_unread ON subscriptions (company_id, user_id, inbox_round, notified_at, issue_id)
    WHERE unread_count > 0;
