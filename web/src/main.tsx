import { render } from 'preact';
import { token } from './api/client.ts';
import { App } from './app.tsx';
import { connect } from './live/connection.ts';

let disconnect = connect();
token.subscribe(() => {
  disconnect();
  disconnect = connect();
});

addEventListener('keydown', (event) => {
  const typing = event.target instanceof Element && event.target.matches('input, select');
  const search = document.querySelector<HTMLElement>('input[type=search]');
  if (event.key !== '/' || event.ctrlKey || event.metaKey || typing || !search) return;
  event.preventDefault();
  search.focus();
});

const root = document.getElementById('app');
if (root) render(<App />, root);
