import { useMutation, useQuery } from "@tanstack/react-query";
import { FlaskConical } from "lucide-react";
import type { ReactNode } from "react";
import { api, withIds, reply } from "@/api/client";
import { adaptersQuery, read } from "@/api/queries";

import { Button } from "@/components/button";
import { SelectField } from "@/components/fields";
import { Disclosure } from "@/components/layout";
import { Notice } from "@/components/notice";
import { Loaded } from "@/components/states";
import type { JsonObject } from "@/lib/json";
import { useDraft } from "@/lib/use-draft";
import { type ConfigSchema, SchemaForm } from "./schema-form";

export interface Runtime {
  adapterType: string;
  adapterConfig: JsonObject;
}

interface Props {
  value: Runtime;
  onChange: (value: Runtime) => void;
  /** Folds the settings away. */
  isBrief?: boolean;
}

function testRuntime({ adapterType, adapterConfig }: Runtime) {
  return reply(api.POST("/api/adapters/{key}/test", { ...withIds({ key: adapterType }), body: { adapterConfig } }));
}

/** The agent CLIs that the server finds: the adapters that need no settings, beyond a login or a key. */
export function useFoundClis() {
  return useQuery({
    queryKey: ["found-clis"],
    staleTime: "static",
    queryFn: () => reply(api.POST("/api/adapter-detections")),
  }).data;
}

export function NoCliFound() {
  return (
    useFoundClis()?.length === 0 && (
      <Notice>No agent CLI was found on the server. Install Claude Code there, or give any command or webhook.</Notice>
    )
  );
}

/** A new agent's runtime, which starts as the first CLI that was found. */
export function useNewRuntime() {
  return useDraft<Runtime>({ adapterType: useFoundClis()?.[0]?.type ?? "process", adapterConfig: {} });
}

/** How an agent runs: its adapter, that adapter's settings, and a test of them. */
export function RuntimeFields({ value, onChange, isBrief }: Props) {
  const adapters = useQuery(adaptersQuery());
  const adapter = adapters.data?.find(({ type }) => type === value.adapterType);
  const schema = adapter?.schema as ConfigSchema | undefined;
  const prices = useQuery({
    ...read(["prices"], () => api.GET("/api/prices"), []),
    enabled: !!schema?.properties.model,
  });
  const fold = (settings: ReactNode) =>
    isBrief ? <Disclosure summary="Its settings">{settings}</Disclosure> : settings;
  return (
    <Loaded query={adapters}>
      {(all) => (
        <>
          <SelectField
            label="Runs on"
            hint={adapter?.description}
            choices={all.map(({ type, label }) => ({ value: type, label }))}
            value={value.adapterType}
            onChange={(event) => onChange({ adapterType: event.target.value, adapterConfig: {} })}
          />
          {fold(
            <>
              {schema && (
                <SchemaForm
                  key={value.adapterType}
                  schema={schema}
                  config={value.adapterConfig}
                  onChange={(adapterConfig) => onChange({ adapterType: value.adapterType, adapterConfig })}
                  suggestions={{
                    model: modelsLike(schema.properties.model?.examples, Object.keys(prices.data?.models ?? {})),
                  }}
                />
              )}
              {/* A result holds only for the settings that it was made with. */}
              <RuntimeTest key={JSON.stringify(value)} runtime={value} />
            </>,
          )}
        </>
      )}
    </Loaded>
  );
}

/** The price table has every provider's models. An adapter runs those of the families that its examples name. */
function modelsLike(examples: string[] = [], models: string[]) {
  const familyOf = (model: string) => model.split("-")[0];
  return models.filter((model) => examples.length === 0 || examples.map(familyOf).includes(familyOf(model)));
}

function RuntimeTest({ runtime }: { runtime: Runtime }) {
  const test = useMutation({ mutationFn: () => testRuntime(runtime) });
  return (
    <>
      <Button icon={FlaskConical} busy={test.isPending} onClick={() => test.mutate()} className="self-start">
        Test these settings
      </Button>
      {test.error && <Notice tone="bad">{test.error.message}</Notice>}
      {test.data && (
        <Notice tone={test.data.usable ? "good" : "bad"}>
          {test.data.detail + (test.data.version ? ` Version ${test.data.version}.` : "")}
        </Notice>
      )}
    </>
  );
}
