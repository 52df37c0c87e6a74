// Asks for news of background work, but never while the rerun at its end would close a dialog or cut in.
const BUSY = '[data-testid="stDialog"], [data-test-script-state="running"], [data-test-script-state="rerunRequested"]';

export default function ({ parentElement, setTriggerValue }) {
  clearInterval(parentElement.timer);
  parentElement.timer = setInterval(() => {
    if (!document.querySelector(`${BUSY}, body:active`)) setTriggerValue("tick", true);
  }, 400);
  return () => clearInterval(parentElement.timer);
}
