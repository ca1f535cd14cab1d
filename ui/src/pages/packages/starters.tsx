import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { ChevronRight } from "lucide-react";
import { api } from "@/api/client";
import { read } from "@/api/queries";
import { Rows, Section } from "@/components/layout";

export function Starters() {
  const starters = useQuery(read(["starters"], () => api.GET("/api/starters"), []));
  return (
    <Section title="Or take a ready-made one">
      <Rows>
        {starters.data?.map(({ slug, name, description }) => (
          <Offer key={slug} starter={slug} name={name} description={description ?? ""} />
        ))}
        <Offer name="Import a package" description="From a zip, a folder or a git repository." />
      </Rows>
    </Section>
  );
}

function Offer({ starter, name, description }: { starter?: string; name: string; description: string }) {
  return (
    <Link
      to="/import"
      search={{ starter }}
      className="flex items-center gap-3 px-5 py-3 -outline-offset-2 hover:bg-hover"
    >
      <span className="flex-1 text-muted">
        <span className="block font-medium text-ink">{name}</span>
        {description}
      </span>
      <ChevronRight className="text-muted" />
    </Link>
  );
}
