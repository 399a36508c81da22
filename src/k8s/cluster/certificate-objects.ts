import { listAt, textAt } from "../../base/json/values.js";
import { type ApiClient, hasCode } from "./api-client.js";
import { type Collection, pathOf } from "./listing.js";
import { followChanges } from "./watch.js";

export const REGISTRATION: Collection = {
  group: "admissionregistration.k8s.io",
  version: "v1",
  resource: "validatingwebhookconfigurations",
};
const REGISTRATIONS = pathOf(REGISTRATION);

export interface Secret {
  readonly data?: Readonly<Record<string, string>>;
}

export interface Registration {
  readonly resourceVersion: string;
  readonly webhooks: readonly unknown[];
  /** Each webhook's `caBundle`, as PEM. */
  readonly bundles: readonly string[];
}

export interface ObjectNames {
  readonly namespace: string;
  readonly secret: string;
  readonly registration: string;
}

/**
 * Reads and writes the Secret and the webhook configuration.
 * Every write carries a resourceVersion, so only one replica's succeeds.
 */
export class CertificateObjects {
  readonly #api: ApiClient;
  readonly #names: ObjectNames;
  readonly #secrets: string;

  constructor(api: ApiClient, names: ObjectNames) {
    this.#api = api;
    this.#names = names;
    this.#secrets = `/api/v1/namespaces/${names.namespace}/secrets`;
  }

  /**
   * Reads the Secret, and recreates it empty if it was deleted.
   * That uses server-side apply, since RBAC cannot limit a POST by name.
   */
  async readSecret(): Promise<{ readonly secret: Secret; readonly time: number }> {
    const { namespace, secret: name } = this.#names;
    const path = `${this.#secrets}/${name}`;
    const { value, time } = await this.#api.exchange(path).catch((error: unknown) => {
      if (!hasCode(error, 404)) throw error;
      return this.#api.exchange(`${path}?fieldManager=fieldgate-restore`, {
        method: "PATCH",
        contentType: "application/apply-patch+yaml",
        body: { apiVersion: "v1", kind: "Secret", metadata: { name, namespace } },
      });
    });
    return { secret: value as Secret, time };
  }

  async writeSecret(asRead: Secret, data: Secret["data"]): Promise<void> {
    await this.#api.call(`${this.#secrets}/${this.#names.secret}`, {
      method: "PUT",
      body: { ...asRead, data },
    });
  }

  /** A configuration that does not exist reads as one with no webhooks. */
  async readRegistration(): Promise<Registration> {
    const object = await this.#api.find(`${REGISTRATIONS}/${this.#names.registration}`);
    const webhooks = listAt(object, ["webhooks"]);
    return {
      resourceVersion: textAt(object, ["metadata", "resourceVersion"]),
      webhooks,
      bundles: webhooks.map((webhook) =>
        Buffer.from(textAt(webhook, ["clientConfig", "caBundle"]), "base64").toString(),
      ),
    };
  }

  async writeBundle({ resourceVersion, webhooks }: Registration, bundle: string): Promise<void> {
    const clientConfig = { caBundle: Buffer.from(bundle).toString("base64") };
    await this.#api.call(`${REGISTRATIONS}/${this.#names.registration}`, {
      method: "PATCH",
      contentType: "application/strategic-merge-patch+json",
      body: {
        metadata: { resourceVersion },
        webhooks: webhooks.map((one) => ({ name: textAt(one, ["name"]), clientConfig })),
      },
    });
  }

  watch(onChange: () => void, signal: AbortSignal): void {
    const { namespace, secret, registration } = this.#names;
    const watched = [
      { group: "", version: "v1", resource: "secrets", namespace, name: secret },
      { ...REGISTRATION, name: registration },
    ];
    for (const collection of watched) void followChanges(this.#api, collection, onChange, signal);
  }
}
