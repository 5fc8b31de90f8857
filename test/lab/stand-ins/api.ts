import { readFileSync } from 'node:fs';
import { Agent, get } from 'node:https';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { requester } from '../../support/api-server';
import { API_SERVER_URL } from '../addresses';

/** The management cluster's API, as the stand-ins use it from inside the lab. */
export class Api {
  private readonly token: string;
  private readonly agent = new Agent({ keepAlive: true });

  constructor(private readonly folder: string) {
    this.token = readFileSync(join(folder, 'token'), 'utf8');
  }

  private readonly ca = () => readFileSync(join(this.folder, 'apiserver.crt'), 'utf8');

  /** Resolves to the body. An object that is gone, or is there already, is not an error. */
  async send(method: string, path: string, body?: object, headers?: Record<string, string>) {
    const response = await requester(API_SERVER_URL, this.token, this.ca, this.agent)(method, path, body, headers);
    const harmless = response.status === 404 || response.body.reason === 'AlreadyExists';
    if (response.status >= 300 && !harmless) throw new Error(`${method} ${path}: ${JSON.stringify(response.body)}`);
    return response.body;
  }

  /** Empty for a kind that is not installed. */
  async list(path: string): Promise<any[]> {
    return (await this.send('GET', path)).items ?? [];
  }

  apply(collection: string, object: { metadata: { name: string } }) {
    const path = `${collection}/${object.metadata.name}?fieldManager=lab&force=true`;
    return this.send('PATCH', path, object, { 'Content-Type': 'application/apply-patch+yaml' });
  }

  /** Runs `reconcile` whenever anything under `paths` changes, one run at a time, and again after a failure. */
  control(paths: string[], reconcile: () => Promise<void>) {
    let [due, running] = [false, false];
    const trigger = async () => {
      due = true;
      if (running) return;
      running = true;
      while (due) {
        due = false;
        await reconcile().catch((error) => {
          console.error(error.message);
          due = true;
        });
        await sleep(200);
      }
      running = false;
    };
    for (const path of paths) void this.watch(path, trigger);
  }

  private async watch(path: string, changed: () => void) {
    for (;;) {
      const status = await new Promise((resolve, reject) => {
        const options = { ca: this.ca(), headers: { Authorization: `Bearer ${this.token}` }, agent: false };
        get(`${API_SERVER_URL}${path}?watch=true`, options, (response) => {
          if (response.statusCode === 200) changed();
          response.on('data', () => response.statusCode === 200 && changed());
          response.on('error', reject).on('close', () => resolve(response.statusCode));
        }).on('error', reject);
      }).catch((error) => console.error(`watch ${path}: ${error.message}`));
      await sleep(status === 404 ? 2000 : 500);
    }
  }
}
