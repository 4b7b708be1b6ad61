import { useState } from 'preact/hooks';
import { token } from '../api/client.ts';
import { useTitle } from '../parts/layout.tsx';

/** What an HTTP header can carry. */
const TOKEN = /^[\x21-\x7e]+$/;

export function SignIn() {
  useTitle('Sign in');
  const [draft, setDraft] = useState('');
  const [problem, setProblem] = useState(
    token.get() === undefined ? '' : 'The gateway did not accept the token. It may have expired.',
  );
  const submit = (event: Event) => {
    event.preventDefault();
    const value = draft.trim().replace(/^Bearer\s+/i, '');
    if (!TOKEN.test(value)) {
      setProblem('A token is one word of ASCII characters, without spaces.');
      return;
    }
    // Clearing first makes the same token count as a new attempt.
    token.set(undefined);
    token.set(value);
  };
  return (
    <form class="panel sign-in" onSubmit={submit}>
      <h1>Sign in</h1>
      <p class="muted">This gateway asks for a token. It is kept only until you close this tab.</p>
      <label class="field">
        <span>Token</span>
        <input
          type="password"
          autocomplete="off"
          required
          autofocus
          value={draft}
          onInput={(event) => setDraft(event.currentTarget.value)}
        />
      </label>
      {problem !== '' && (
        <p class="notice danger" role="alert">
          {problem}
        </p>
      )}
      <button type="submit" class="button primary">
        Sign in
      </button>
    </form>
  );
}
