import { createHash, X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import { createServer, Server } from 'node:http';
import { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { Browser, BrowserContextOptions, chromium, Page } from 'playwright-core';
import { OidcClient } from '../../support/login';
import { describeWithPrograms, program } from '../../support/programs';
import { Installation, PUBLIC_NAME } from './installation';

interface Fixture {
  site: Installation;
  kubectl: OidcClient;
  outside: { visitor?: string; accounts: Map<string, object> };
  password: string;
}

/** Set HSC_SCREENSHOTS to a folder to look at the pages. */
async function screenshot(page: Page, name: string) {
  if (process.env.HSC_SCREENSHOTS) await page.screenshot({ path: join(process.env.HSC_SCREENSHOTS, `${name}.png`) });
}

async function typeLogin({ keyboard }: Page, username: string, password: string) {
  await keyboard.type(username);
  await keyboard.press('Tab');
  await keyboard.type(password);
  await keyboard.press('Enter');
}

/** Part of login.test.ts, whose servers it shares. */
export function browserTests(fixture: () => Fixture) {
  describeWithPrograms('chromium')('in Chromium', () => {
    let browser: Browser;
    let plugin: Server;

    beforeAll(async () => {
      const key = new X509Certificate(fixture().site.serving.cert).publicKey.export({ type: 'spki', format: 'der' });
      browser = await chromium.launch({
        executablePath: program('chromium'),
        args: [
          `--host-resolver-rules=MAP ${PUBLIC_NAME} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1`,
          `--ignore-certificate-errors-spki-list=${createHash('sha256').update(key).digest('base64')}`,
          '--no-proxy-server',
          '--disable-gpu',
          '--disable-quic',
        ],
      });
      plugin = createServer((_, response) => response.end('Authenticated')).listen(0, '127.0.0.1');
      await once(plugin, 'listening');
    }, 300_000);

    afterAll(async () => {
      plugin?.close();
      await browser?.close();
    });

    async function begin(options: BrowserContextOptions) {
      const redirect_uri = `http://127.0.0.1:${(plugin.address() as AddressInfo).port}/`;
      const { url, redeem } = await fixture().kubectl.begin({ redirect_uri });
      const page = await browser.newPage(options);
      page.setDefaultTimeout(60_000);
      const violations: string[] = [];
      page.on(
        'console',
        (message) => /Content.Security.Policy/.test(message.text()) && violations.push(message.text()),
      );
      await page.goto(url.href);
      async function finish() {
        await page.waitForURL(`${redirect_uri}?*`);
        expect(violations).toEqual([]);
        return fixture().site.whoIs((await redeem({ url: new URL(page.url()) })).id_token);
      }
      return { page, finish };
    }

    test('a user mistypes, is told so, and signs in with the keyboard alone', async () => {
      const { page, finish } = await begin({ viewport: { width: 1000, height: 760 } });
      expect(await page.title()).toBe('Sign in · prod');
      const usedForm = page.url();
      await screenshot(page, 'form');
      const typo = '"><b>alice';
      await page.locator('#username:focus').waitFor();
      await typeLogin(page, typo, 'wrong');
      expect(await page.getByRole('alert').textContent()).toBe('The username or password is wrong.');
      expect(await page.getByLabel('Username').inputValue()).toBe(typo);
      await page.locator('#password:focus').waitFor();
      await screenshot(page, 'wrong-password');
      await page.keyboard.press('Shift+Tab');
      await typeLogin(page, 'alice', fixture().password);
      expect((await finish()).username).toBe('alice');

      await page.goto(usedForm);
      expect(await page.getByRole('alert').textContent()).toMatch('Run your command again');
      await screenshot(page, 'expired');
    });

    test('on a small dark screen, a user goes to another site to sign in, and comes back', async () => {
      fixture().outside.accounts.set('u9', { preferred_username: 'zoë' });
      fixture().outside.visitor = 'u9';
      const { page, finish } = await begin({ viewport: { width: 320, height: 760 }, colorScheme: 'dark' });
      expect(await page.evaluate('document.documentElement.scrollWidth')).toBeLessThanOrEqual(320);
      await screenshot(page, 'small-dark');
      await page.getByRole('link', { name: 'Continue with Company SSO' }).click();
      expect((await finish()).username).toBe('zoë');
    });
  });
}
