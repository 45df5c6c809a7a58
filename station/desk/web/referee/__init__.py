"""The referee's pages and forms. The guard has made sure of who is signed in; every form is also checked for CSRF."""

from fastapi import APIRouter, Depends

from station.desk.web.referee import club, event, paper, players, sign_in, tables

router = APIRouter(tags=["referee"], dependencies=[Depends(sign_in.check_csrf)])
for part in (sign_in, event, players, tables, paper, club):
    router.include_router(part.router)
