// Flux's HelmReleases and Argo CD's Applications stand for workloads that are not in the repository.
import { type JsonObject, listAt, textAt, valueAt } from "../../base/json/values.js";
import { shellWord } from "../../base/text/words.js";
import type { Summary } from "../report/report.js";
import { objectName } from "../report/text.js";
import type { Manifest } from "./manifest-stream.js";

const MAX_LINES = 20;

interface Chart {
  readonly release: string;
  readonly name: string;
  readonly repository: string;
  readonly version: string;
  readonly namespace: string;
  /** The path of its values in the object, for yq. */
  readonly values: string | undefined;
}

function helmCommand(
  { release, name, repository, version, namespace, values }: Chart,
  { file, identity }: Manifest,
): string {
  const isHttp = /^https?:/.test(repository);
  const chart =
    isHttp || !repository
      ? name
      : [repository.replace(/^(oci:\/\/)?/, "oci://"), name].filter(Boolean).join("/");
  const flags = Object.entries({ repo: isHttp ? repository : "", version, namespace }).filter(
    ([, value]) => value,
  );
  const filter = `select(.kind == ${JSON.stringify(identity.kind)} and .metadata.name == ${JSON.stringify(identity.name)}) | ${values}`;
  const words = [release, chart || "CHART", ...flags.flatMap(([flag, value]) => [`--${flag}`, value])].map(
    shellWord,
  );
  const given = values ? ` --values <(yq ${shellWord(filter)} ${shellWord(file.name)})` : "";
  return `\`helm template ${words.join(" ")}${given} | fieldgate check -\``;
}

function ofApplication(manifest: Manifest): string[] {
  const { object, identity } = manifest;
  const spec = (valueAt(object, ["spec", "template", "spec"]) ?? object.spec) as JsonObject | undefined;
  const sources = [...listAt(spec, ["sources"]).entries()].map(
    ([at, one]) => [`sources[${at}]`, one] as const,
  );
  return (sources.length > 0 ? sources : [["source", spec?.source] as const]).flatMap(([field, source]) => {
    const [chart = "", path = "", url = "", revision = ""] = [
      "chart",
      "path",
      "repoURL",
      "targetRevision",
    ].map((name) => textAt(source, [name]));
    const key = ["valuesObject", "values"].find((name) => valueAt(source, ["helm", name]));
    const release = textAt(source, ["helm", "releaseName"]) || identity.name;
    const shared = {
      release,
      namespace: textAt(spec, ["destination", "namespace"]),
      values: key && `.spec.${field}.helm.${key}`,
    };
    if (chart) return helmCommand({ ...shared, name: chart, repository: url, version: revision }, manifest);
    if (!path) return [];
    const command = valueAt(source, ["helm"])
      ? helmCommand({ ...shared, name: `./${path}`, repository: "", version: "" }, manifest)
      : `\`fieldgate check ${shellWord(path)}\``;
    return `${command} in ${url}`;
  });
}

export class Releases {
  readonly #releases: Manifest[] = [];
  /** Flux's sources of charts, by `KIND/NAME`. */
  readonly #sources = new Map<string, unknown>();

  add(manifest: Manifest): void {
    const { group, kind, name } = manifest.identity;
    if (group === "source.toolkit.fluxcd.io") this.#sources.set(`${kind}/${name}`, manifest.object.spec);
    const isRelease =
      group === "helm.toolkit.fluxcd.io"
        ? kind === "HelmRelease"
        : group === "argoproj.io" && /^Application(Set)?$/.test(kind);
    if (isRelease) this.#releases.push(manifest);
  }

  tell({ skipped }: Summary): void {
    for (const one of this.#releases.slice(0, MAX_LINES)) {
      const commands = one.identity.kind === "HelmRelease" ? [this.#ofHelmRelease(one)] : ofApplication(one);
      skipped.add(
        `what ${objectName(one.identity)} installs${commands.length > 0 ? `; to judge it, run ${commands.join(" and ")}` : ""}`,
      );
    }
    if (this.#releases.length > MAX_LINES)
      skipped.add(
        `what ${this.#releases.length - MAX_LINES} more HelmReleases and Applications install; check a folder by itself to get their commands`,
      );
  }

  #ofHelmRelease(manifest: Manifest): string {
    const [{ spec }, { name, namespace }] = [manifest.object, manifest.identity];
    const chart = valueAt(spec, ["chart", "spec"]);
    const reference = valueAt(spec, ["chartRef"]) ?? valueAt(chart, ["sourceRef"]);
    const kind = textAt(reference, ["kind"]);
    const source = this.#sources.get(`${kind}/${textAt(reference, ["name"])}`);
    const isRemote = kind === "HelmRepository" || kind === "OCIRepository";
    return helmCommand(
      {
        release: textAt(spec, ["releaseName"]) || name,
        name: textAt(chart, ["chart"]),
        repository: isRemote ? textAt(source, ["url"]) || "https://REPOSITORY" : "",
        version:
          textAt(chart, ["version"]) || textAt(source, ["ref", "tag"]) || textAt(source, ["ref", "semver"]),
        namespace: textAt(spec, ["targetNamespace"]) || namespace,
        values: valueAt(spec, ["values"]) ? ".spec.values" : undefined,
      },
      manifest,
    );
  }
}
