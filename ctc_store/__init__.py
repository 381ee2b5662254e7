"""What the API and the workers share: settings, tables, job transitions, the broker and the data volume."""
