import type { VNode } from 'preact';
import { setToken, token } from './service/http.ts';

export function TokenForm(): VNode {
  return (
    <form
      class="card narrow"
      onSubmit={(event) => {
        event.preventDefault();
        setToken(String(new FormData(event.currentTarget).get('token')).trim());
      }}
    >
      <h2>This service needs its token</h2>
      <p class="note">
        It is the one that <code>limber serve</code> was given, or else the one in the file that it named at its start.
        Until then, not even Stop works from this page.
      </p>
      <label class="field">
        Token
        <input name="token" type="password" required pattern="\s*[!-~]+\s*" autocomplete="off" />
      </label>
      {token.value && <p role="alert">That token is wrong.</p>}
      <button type="submit" class="primary">
        Connect
      </button>
    </form>
  );
}
