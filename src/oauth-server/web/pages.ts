import type { Context } from 'koa';
import { createHash } from 'node:crypto';
import { Html, markup } from './html';
import { STYLE } from './style';

export const EXPIRED = 'This sign-in has expired, or began in another browser. Run your command again to start anew.';
export const FAULT = 'The sign-in service has a fault. Try again in a moment. Its log tells an administrator more.';

// There is no form-action, because browsers apply it to the redirect that ends at the user's own machine.
const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  `style-src 'sha256-${createHash('sha256').update(STYLE).digest('base64')}'`,
  'img-src data:',
  "base-uri 'none'",
  "frame-ancestors 'none'",
].join('; ');

export function show(ctx: Context, status: number, page: Html): void {
  ctx.status = status;
  ctx.type = 'html';
  ctx.set({
    'content-security-policy': CONTENT_SECURITY_POLICY,
    'cache-control': 'no-store',
    'referrer-policy': 'same-origin',
  });
  ctx.body = page.text;
}

function page(heading: string, clusterName: string, content: Html): Html {
  return markup`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${heading} · ${clusterName}</title>
<link rel="icon" href="data:,">
<style>${new Html(STYLE)}</style>
</head>
<body>
<main>
<svg viewBox="0 0 40 40" fill="none" stroke="currentColor" stroke-width="2.5" stroke-linejoin="round" aria-hidden="true">
<path d="M20 2l16 9v18l-16 9-16-9V11z"/><circle cx="20" cy="17" r="4.5"/><path d="M20 21.5V29"/>
</svg>
<h1>${heading}</h1>
<p>Kubernetes cluster <strong>${clusterName}</strong></p>
${content}
</main>
</body>
</html>
`;
}

export interface SignInView {
  readonly clusterName: string;
  readonly alert?: string;
  /** The provider's name is shown only where there are several. */
  readonly form?: { readonly action: string; readonly username: string; readonly providerName?: string };
  readonly choices: readonly { readonly name: string; readonly href: string }[];
}

function passwordForm({ action, username, providerName }: NonNullable<SignInView['form']>): Html {
  const focus = markup` autofocus`;
  return markup`<form method="post" action="${action}">
<label for="username">Username</label>
<input id="username" name="username" value="${username}" required maxlength="256"
  autocomplete="username" autocapitalize="none" spellcheck="false"${username === '' && focus}>
<label for="password">Password</label>
<input id="password" name="password" type="password" required autocomplete="current-password"${username !== '' && focus}>
<button>Sign in${providerName !== undefined && ` with ${providerName}`}</button>
</form>`;
}

export function signInPage({ clusterName, alert, form, choices }: SignInView): Html {
  const links = choices.map(({ name, href }) => markup`<a class="choice" href="${href}">Continue with ${name}</a>`);
  const content = markup`${alert !== undefined && markup`<p role="alert">${alert}</p>`}
${form && passwordForm(form)}
${form && links.length > 0 && markup`<div class="or">or</div>`}
${links.length > 0 && markup`<nav aria-label="Identity providers">${links}</nav>`}
<p class="note">Signing in gives access to the program on this computer that opened this page, such as kubectl.</p>`;
  return page('Sign in', clusterName, content);
}

export function errorPage(clusterName: string, message: string): Html {
  return page('Cannot sign in', clusterName, markup`<p role="alert">${message}</p>`);
}

export function homePage(clusterName: string): Html {
  const advice = markup`<p>Run <strong>kubectl</strong> with the cluster's login kubeconfig.
It opens this site when it needs you to sign in.</p>`;
  return page('Sign in from your terminal', clusterName, advice);
}
