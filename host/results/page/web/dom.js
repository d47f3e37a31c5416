// The page's elements. Text goes in as text and never as markup, since names come from users' files.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function on(id, type, listener) {
  byId(id).addEventListener(type, listener);
}

// With no text, it takes the message away.
export function say(text) {
  byId("message").textContent = text || "";
  byId("message").hidden = !text;
}

export const nextPaint = () => new Promise(requestAnimationFrame);

// Makes keys stand for buttons, unless the control that has the focus needs them.
export function bindKeys(buttons) {
  document.addEventListener("keydown", (event) => {
    const button = byId(buttons[event.key]);
    const users = event.key === " " ? "button, select, summary, input:not([type=range])" : "select, input[type=range]";
    if (!button || event.target.matches(users) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    button.click();
  });
}
