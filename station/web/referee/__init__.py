"""The referee's pages and forms. The guard has made sure of who is signed in; every form is also checked for CSRF."""

from fastapi import APIRouter, Depends

from station.web.referee import event, players, session, tables

router = APIRouter(tags=["referee"], dependencies=[Depends(session.check_csrf)])
for part in (session, event, players, tables):
    router.include_router(part.router)
