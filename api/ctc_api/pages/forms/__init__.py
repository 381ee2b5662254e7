"""The forms that start a job. Each is described from its request's spec, and `static/form.js` shows it."""
