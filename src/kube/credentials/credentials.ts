import type { OutgoingHttpHeaders } from 'node:http';
import { hashOf, type Endpoint, type Impersonation } from '../endpoint.ts';
import type { TlsSettings } from '../transport/tls.ts';
import { execRules } from './exec-plugin.ts';
import { oidcRules } from './oidc.ts';
import { Source, unavailable, type Grant, type SourceRules } from './source.ts';
import { tokenFileRules } from './token-file.ts';

/** What a request carries to say who sends it, and whom it trusts. */
export interface Identity {
  headers: OutgoingHttpHeaders;
  tls: TlsSettings;
  grant: Grant;
}

/** Clusters with the very same plugin or provider share its runs, and so one login. */
const shared = new Map<string, { source: Source; users: number }>();

/** One cluster's credentials. */
export class Credentials {
  readonly #endpoint: Endpoint;
  readonly #fixed: Grant;
  readonly #source: Source | undefined;
  readonly #sourceKey: string = '';
  #identity: Identity | undefined;
  #loading: Promise<Identity> | undefined;

  constructor(endpoint: Endpoint, timeoutMs: number) {
    this.#endpoint = endpoint;
    this.#fixed = { token: endpoint.token };
    const rules = rulesFor(endpoint, timeoutMs);
    if (!rules) return;
    const { token, tokenFile, exec, authProvider } = endpoint;
    this.#sourceKey = hashOf([token, tokenFile, exec, authProvider, timeoutMs]);
    const entry = shared.get(this.#sourceKey) ?? { source: new Source(rules), users: 0 };
    entry.users++;
    shared.set(this.#sourceKey, entry);
    this.#source = entry.source;
  }

  /** The identity, if it can be had without waiting. */
  get ready(): Identity | undefined {
    const grant = this.#source ? this.#source.ready : this.#fixed;
    return this.#identity?.grant === grant ? this.#identity : undefined;
  }

  load(): Promise<Identity> {
    this.#loading ??= this.#load().finally(() => (this.#loading = undefined));
    return this.#loading;
  }

  /** The server said 401. Returns whether the request is worth sending again. */
  reject(identity: Identity): boolean {
    return this.#source?.reject(identity.grant) ?? false;
  }

  close(): void {
    const entry = shared.get(this.#sourceKey);
    if (!entry || --entry.users > 0) return;
    shared.delete(this.#sourceKey);
    entry.source.close();
  }

  async #load(): Promise<Identity> {
    const grant = (await this.#source?.load()) ?? this.#fixed;
    this.#identity = identityOf(this.#endpoint, grant);
    return this.#identity;
  }
}

/** kubectl's order: a plugin is run only when nothing else is given. */
function rulesFor(endpoint: Endpoint, timeoutMs: number): SourceRules | undefined {
  const { token, tokenFile, basic, cert, exec, authProvider } = endpoint;
  if (tokenFile) return tokenFileRules(tokenFile, token);
  if (token || basic) return undefined;
  if (authProvider) return oidcRules(authProvider.config, timeoutMs);
  return exec && !cert ? execRules(exec, timeoutMs) : undefined;
}

/** Not through client-node's KubeConfig, whose import keeps every generated API class in memory. */
function identityOf(endpoint: Endpoint, grant: Grant): Identity {
  const { basic } = endpoint;
  const token = grant.token?.trim();
  if (token && /[^\x20-\x7e]/.test(token)) {
    throw unavailable('The token holds characters that an HTTP header cannot carry');
  }
  const headers = impersonationHeaders(endpoint.impersonate);
  if (token) headers.authorization = `Bearer ${token}`;
  else if (basic) {
    const login = Buffer.from(`${basic.username}:${basic.password}`);
    headers.authorization = `Basic ${login.toString('base64')}`;
  }
  const tls = {
    ca: endpoint.ca || undefined,
    cert: (grant.cert ?? endpoint.cert) || undefined,
    key: (grant.key ?? endpoint.key) || undefined,
    serverName: endpoint.serverName || undefined,
    verify: endpoint.insecure !== true,
  };
  return { headers, tls, grant };
}

function impersonationHeaders(as: Impersonation | undefined): OutgoingHttpHeaders {
  if (!as) return {};
  const headers: OutgoingHttpHeaders = { 'impersonate-user': headerText(as.user) };
  if (as.uid) headers['impersonate-uid'] = headerText(as.uid);
  if (as.groups?.length) headers['impersonate-group'] = as.groups.map(headerText);
  for (const [key, values] of Object.entries(as.extra ?? {})) {
    const name = encodeURIComponent(key).replaceAll('(', '%28').replaceAll(')', '%29');
    headers[`impersonate-extra-${name.toLowerCase()}`] = values.map(headerText);
  }
  return headers;
}

/** Node sends one byte for each character of a header, and the server reads them as UTF-8. */
function headerText(text: string): string {
  // HTTP/2 would drop such a header, and the request would go out under the wrong name.
  if (/\p{Cc}/u.test(text)) throw unavailable('A name to impersonate holds a control character');
  return Buffer.from(text).toString('latin1');
}
