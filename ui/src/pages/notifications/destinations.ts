import type { Destination } from "@/api/types";

interface Kind {
  label: string;
  example: string;
  hint: string;
  /** What to say about the password, for the kinds that take one. */
  signIn?: string;
}

export const KINDS: Record<Destination["kind"], Kind> = {
  slack: {
    label: "Slack",
    example: "https://hooks.slack.com/services/…",
    hint: "The URL of an incoming webhook.",
  },
  discord: {
    label: "Discord",
    example: "https://discord.com/api/webhooks/…",
    hint: "The URL of a channel's webhook.",
  },
  ntfy: {
    label: "ntfy",
    example: "https://ntfy.sh/your-topic",
    hint: "The URL of the topic.",
    signIn: "Or an access token, with no user name.",
  },
  email: {
    label: "Email",
    example: "smtp://mail.example.com:587",
    hint: "Your SMTP server. Use smtps:// for port 465.",
    signIn: "It leaves this machine only over TLS.",
  },
  webhook: {
    label: "Webhook",
    example: "https://example.com/holdco",
    hint: "It gets JSON, signed as Standard Webhooks specifies.",
    signIn: "Or a bearer token, with no user name.",
  },
};

/** An attempt is not activity, so no event tells of it. */
export const POLLED = { refetchInterval: 3000 };
