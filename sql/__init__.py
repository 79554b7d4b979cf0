"""The schema, triggers, roles and auditors' views, numbered for migration."""
