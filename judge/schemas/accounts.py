"""Accounts, and what an admin sets for the whole site."""

from typing import Literal

from pydantic import BaseModel, Field

from judge.schemas.fields import Flag, Wanted

RoleName = Literal["admin", "organiser", "entrant"]


class Account(BaseModel):
    name: str
    display_name: str
    role: RoleName
    admin: bool


class AccountList(BaseModel):
    users: list[Account]


class NewRole(Wanted):
    role: RoleName


class NewPassword(BaseModel):
    name: str
    password: str = Field(description="It is shown this once.")


class SiteInfo(BaseModel):
    signup_open: bool


class SiteChange(Wanted):
    signup_open: Flag
